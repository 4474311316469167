"""Analyses put into words, and the seven-step report that gathers them."""
