"""Places each instruction of a block on a unit and in a clock cycle."""
