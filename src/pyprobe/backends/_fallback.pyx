# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The kernels as typed loops, for machines with a C compiler alone."""

include "fallback/slots.pxi"
include "fallback/memory.pxi"
