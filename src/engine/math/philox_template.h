/* Template: a round of Philox on T, a 64-bit integer or a vector of them. Only the low half of a
 * word counts, and R(multiply_low) gives the whole product of that half. */

QUICK void R(philox_round)(T words[4], uint64_t key, uint32_t turn)
{
    T first = R(multiply_low)(words[0], 0xd2511f53), second = R(multiply_low)(words[2], 0xcd9e8d57);
    words[0] = second >> 32 ^ words[1] ^ (key + turn * (uint64_t)0x9e3779b9);
    words[1] = second;
    words[2] = first >> 32 ^ words[3] ^ ((key >> 32) + turn * (uint64_t)0xbb67ae85);
    words[3] = first;
}

QUICK T R(join_words)(T low, T high)
{
    return (low & 0xffffffff) | high << 32;
}

#undef T
#undef R
