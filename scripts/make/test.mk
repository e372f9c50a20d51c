# `make test`: each file in tests/unit is a cmocka program; tests/transcripts drive the binary.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))

.PHONY: test unit-test transcript-test
test: unit-test transcript-test

$(BUILD)/libengine.a: $(ENGINE_OBJECTS)
	rm -f $@ && $(AR) rcsT $@ $^

$(UNIT_TESTS): %: %.o $(BUILD)/libengine.a
	$(LINK) -o $@ $^ -lcmocka $(LIBRARIES)

unit-test: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

transcript-test: $(BUILD)/tcalc
	python3 tests/transcripts.py $< tests/transcripts/*.txt
