"""The Program: a whole kP job, independent of any machine, with its verifier and its interpreter."""
