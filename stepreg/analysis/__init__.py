"""What is worked out from a fit: diagnostics, selection, validation and other ways to fit."""
