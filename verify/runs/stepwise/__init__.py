"""Runs that keep no trace: those of a ``StepAgent`` or a ``DoublingAgent``. See ``docs/episodic.md``."""
