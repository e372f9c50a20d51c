# `make test`: each file in tests/unit is a cmocka program, and the rest drive the binary.
# `make sanitize` runs all of it again under AddressSanitizer and UndefinedBehaviorSanitizer.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
UNIT_RUNS := $(UNIT_TESTS:=.run)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

BINARY_TESTS := transcript-test example-test terminal-test
.PHONY: test unit-test $(BINARY_TESTS) manual-test sanitize $(UNIT_RUNS)
test: $(BINARY_TESTS) unit-test manual-test
	@echo "All tests passed."

# Tests run side by side, so idle threads must not spin.
test unit-test $(BINARY_TESTS): export OMP_WAIT_POLICY := passive

$(BUILD)/libengine.a: $(ENGINE_OBJECTS)
	$(BRIEFLY)rm -f $@ && $(AR) rcsT $@ $^

$(UNIT_TESTS:=.o): | $(BUILD)/has-test-packages
$(UNIT_TESTS): %: %.o $(BUILD)/libengine.a
	$(BRIEFLY)$(LINK) -o $@ $^ -lcmocka $(LIBRARIES)

unit-test: $(UNIT_RUNS)
$(UNIT_RUNS): %.run: %
	@$< > $<.log 2>&1 || { cat $<.log; exit 1; }
	@echo "$(notdir $<): $$(grep -c '^\[  *OK \]' $<.log) passed"

$(BINARY_TESTS) manual-test: | $(patsubst %,$(BUILD)/has-%-packages,test manual plots)

transcript-test: $(BUILD)/tcalc
	@python3 tests/transcripts.py $< tests/transcripts/*.txt

example-test: $(BUILD)/tcalc $(BUILD)/builtins.json
	@python3 tests/examples.py $^

terminal-test: $(BUILD)/tcalc
	@python3 tests/terminal.py $<

manual-test: man/tcalc.1 $(BUILD)/tcalc-language.7
	mandoc -Tlint $^

# A finding has a status of its own, so that a test that expects an error cannot mistake it for one.
sanitize: export ASAN_OPTIONS := detect_leaks=1:allocator_may_return_null=1:exitcode=99
sanitize: export UBSAN_OPTIONS := print_stacktrace=1:exitcode=99
sanitize:
	@TCALC_SANITIZED=1 $(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize \
	    CFLAGS='-O1 -g1 $(SANITIZERS)' VECTOR_FLAGS='$(filter-out -O%,$(VECTOR_FLAGS))' test
