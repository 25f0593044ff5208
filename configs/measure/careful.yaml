# Enough repeats that the interval of the median leaves out the two slowest and the two fastest.
repeats: 12
threads: 1
