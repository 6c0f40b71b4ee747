"""The fuzzyglobal command."""
