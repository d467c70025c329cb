"""One reader for each thing that people type: cards, labels, pays and numbers."""
