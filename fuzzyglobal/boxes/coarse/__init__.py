"""Lower bounds on a whole family, which need no small box."""
