# `make` builds build/tcalc. The other targets are in scripts/make/:
#   demo  test  sanitize  lint  bench  install  uninstall  dist
# `deps` before any of them first installs the Debian or Ubuntu packages that it needs.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g

ifneq ($(filter deps,$(MAKECMDGOALS)),)
# The other goals are left to a second make, which finds the compiler and the headers in place.
GOALS := $(filter-out deps,$(MAKECMDGOALS))
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
.PHONY: $(MAKECMDGOALS)
deps:
	@scripts/packages.sh install build manual plots $(if $(GOALS),$(GOALS:sanitize=test),test)
	@$(if $(GOALS),$(MAKE) --no-print-directory $(JOBS) $(GOALS))
$(GOALS): deps
	@:
else

WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wvla -Wformat=2 \
            -Wno-missing-field-initializers $(if $(WERROR),-Werror)
DEFINES := -Isrc -D_GNU_SOURCE -DTCALC_VERSION='"$(VERSION)"'
# Contracting to FMA would make results differ between instruction sets and devices. The two other
# flags let square roots and selections vectorise, and change no value.
FLOATS := -ffp-contract=off -fno-math-errno -fno-trapping-math
ON_X86 := $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null))
IS_GCC := $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),,yes)
# Numbers and constants are unions that are copied, hashed and compared whole.
DIALECT := -std=gnu23 -fopenmp $(if $(IS_GCC),-fzero-init-padding-bits=unions)
COMPILE = $(CC) $(DIALECT) $(DEFINES) $(FLOATS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
# Each shared library adds to the time that tcalc takes to start.
LINK = $(CC) -fopenmp -static-libgcc $(CFLAGS) $(LDFLAGS)
# SLEEF goes before libm, whose less accurate vector functions have the same names.
LIBRARIES = -lsleefgnuabi -l:libstdc++.a -lm

# Files in a vector/ folder are compiled once for each instruction set: see cpu/isa.h.
ISAS := baseline $(if $(ON_X86),avx2 avx512)
ISA_FLAGS_avx2 := -mavx2 -mfma -mf16c -mbmi2
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512vl -mavx512bw -mavx512dq \
                    -mprefer-vector-width=512
VECTOR_FLAGS ?= -O3

# Put before a command, prints the target's name in its place. `make V=1` shows the command.
BRIEFLY = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@echo '  $@';)

sources = $(sort $(shell find $(1) -name '*.c' -o -name '*.cpp'))
objects = $(patsubst %,$(BUILD)/%.o,$(basename $(1)))
VECTOR_SOURCES := $(call sources,src/engine/cpu/vector)
ENGINE_OBJECTS := $(call objects,$(filter-out $(VECTOR_SOURCES),$(call sources,src/engine))) \
                  $(foreach isa,$(ISAS),$(VECTOR_SOURCES:%.c=$(BUILD)/%.$(isa).o))
FRONT_OBJECTS := $(call objects,$(call sources,src/repl))

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/tcalc

# Each may add to DEFINES, LIBRARIES and GPU_OBJECTS.
include $(sort $(wildcard scripts/make/*.mk))

$(BUILD)/tcalc: $(BUILD)/src/main.o $(FRONT_OBJECTS) $(ENGINE_OBJECTS) $(GPU_OBJECTS)
	$(BRIEFLY)$(LINK) -o $@ $^ $(LIBRARIES)

$(BUILD)/%.o: %.c | $(BUILD)/has-build-packages
	@mkdir -p $(@D)
	$(BRIEFLY)$(COMPILE) -c -o $@ $<

$(BUILD)/%.o: %.cpp | $(BUILD)/has-build-packages
	@mkdir -p $(@D)
	$(BRIEFLY)$(CXX) -std=c++23 -fno-exceptions -fno-rtti $(DEFINES) $(filter-out %-prototypes,$(WARNINGS)) \
	    $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

define vector_rule
$(BUILD)/%.$(1).o: %.c | $(BUILD)/has-build-packages
	@mkdir -p $$(@D)
	$$(BRIEFLY)$$(COMPILE) $$(VECTOR_FLAGS) $$(ISA_FLAGS_$(1)) -DISA=$(1) -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call vector_rule,$(isa))))

$(BUILD)/has-%-packages: scripts/packages.sh
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' $< check $*
	@mkdir -p $(@D) && touch $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/src $(BUILD)/tests $(BUILD)/scripts -name '*.d' 2>/dev/null)
endif
