"""What every other package stands on: errors, arithmetic, sparse rows, files and text."""
