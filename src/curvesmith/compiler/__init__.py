"""From a Program and a Machine to microcode: lowering, scheduling, allocation, encoding and the model."""
