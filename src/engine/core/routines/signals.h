/* Transforms and filters. */
#pragma once

#define SIGNAL_ROUTINES ROUTINE_FFT
