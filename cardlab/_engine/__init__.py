"""What makes the counting quick: compiling, random draws, runs and progress. None is public."""
