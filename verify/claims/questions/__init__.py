"""A claim says "for every" by asking its case a question. The search answers, and a witness records that.

Each kind of question knows how an answer is drawn, changed a little, made simpler and stored.
"""
