"""The exact method for one-input partitions with constant consequents."""
