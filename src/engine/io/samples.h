/* Samples of a signal with nothing around them, as radios and sound cards give them and as SigMF
 * describes them. Integers stand for values from -1 to 1. */
#pragma once

#include "engine/io/sink.h"
#include "engine/io/source.h"

typedef struct SampleType {
    Dtype part; /* of a real sample, or of each half of a complex one */
    bool is_complex;
    bool big_endian;
} SampleType;

/* Up to `frames` of them, as (frames,) or (frames, channels). Asked for their own integer dtype,
 * they are not scaled, and complex ones gain a last dimension of 2. */
Node *samples_read(Source *source, SampleType type, int64_t channels, int64_t frames);

/* A tensor that has the samples' own integer dtype is written as it is. */
bool samples_write(Sink *sink, SampleType type, Node *tensor);
