"""Look for a case that breaks a claim."""
