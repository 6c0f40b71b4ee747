"""The public calls. They pick the methods and join them."""
