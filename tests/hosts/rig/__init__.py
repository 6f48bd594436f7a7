"""Runs real agent hosts offline, against a scripted model, in throwaway projects."""
