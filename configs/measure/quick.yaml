# The fewest repeats that give a 95% interval.
repeats: 6
threads: 1
