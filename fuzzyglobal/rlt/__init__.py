"""Global optimisation of polynomial programs by the reformulation-linearisation technique."""
