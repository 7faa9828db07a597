"""What the proof tracks during a run."""
