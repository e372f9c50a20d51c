/* Runs a fuzz target on the files that are named, where there is no libFuzzer. */
#include <stdio.h>

#include "fuzz.h"

int main(int count, char **arguments)
{
    static uint8_t bytes[1 << 20];
    for (int index = 1; index < count; index++) {
        FILE *file = fopen(arguments[index], "rb");
        if (!file) {
            perror(arguments[index]);
            return 1;
        }
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        fprintf(stderr, "%s\n", arguments[index]);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    printf("%s: %d inputs replayed\n", arguments[0], count - 1);
    return count < 2;
}
