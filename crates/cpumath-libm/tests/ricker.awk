# Ricker's model of a fish stock, which is chaotic: the last bit of one exponential changes every digit.
BEGIN { stock = 0.5; for (year = 0; year < 100000; year++) stock *= exp(3 * (1 - stock)); print stock }
