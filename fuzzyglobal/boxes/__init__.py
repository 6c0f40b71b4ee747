"""The box method: least-squares bounds over boxes of parameters."""
