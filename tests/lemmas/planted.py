"""What the episodic papers' tests of planted bugs share."""

import verify


class Stubborn(verify.StepAgent):
    """It never learns."""

    def start(self, s):
        pass

    def act(self, h, x):
        return 0

    def update(self, h, x, a, r, y):
        pass


def searched(paper, *ids, **options):
    return verify.audit(paper=paper, only=ids, search_only=True, **{"effort": 0.3} | options).verdicts


def tighten(monkeypatch, module, percent):
    """Cut each bound of the module's claims to this share."""

    def at_most(measured, claimed, **more):
        return verify.at_most(measured, claimed * percent / 100, **more)

    monkeypatch.setattr(module, "at_most", at_most)
