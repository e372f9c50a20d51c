# `make accuracy` measures every elementary function against mpmath; ACCURACY passes arguments, as
# in ACCURACY='--points 100000 tanh'. `make polynomials` refits the polynomials.
KERNEL_SOURCES := $(wildcard src/engine/cpu/vector/*kernels.c)
KERNEL_OBJECTS := $(foreach isa,$(ISAS),$(KERNEL_SOURCES:%.c=$(BUILD)/%.$(isa).o)) \
                  $(addprefix $(BUILD)/src/engine/,core/scalar_op.o core/dtype.o cpu/isa.o)

# GCC's vectoriser wants the straight code that the quick forms are written in. These passes would
# turn its selections back into branches.
ifdef IS_GCC
$(KERNEL_OBJECTS): VECTOR_FLAGS += -fno-thread-jumps -fno-tree-pre -fno-tree-sink -fno-split-paths
# A reduction's sums must stay in registers, which a loop split in two would index.
$(foreach isa,$(ISAS),$(BUILD)/src/engine/cpu/vector/merge.$(isa).o): VECTOR_FLAGS += -fno-split-loops
# With only 16 registers, long formulas gain up to a quarter from an order that spills less.
$(filter %.avx2.o,$(KERNEL_OBJECTS)): VECTOR_FLAGS += -fschedule-insns -fsched-pressure
endif

$(BUILD)/apply_kernel: $(BUILD)/scripts/tools/apply_kernel.o $(KERNEL_OBJECTS)
	$(LINK) -o $@ $^ $(LIBRARIES)

.PHONY: accuracy polynomials vector-test
test: $(if $(TCALC_SANITIZED),,$(if $(ON_X86),vector-test))
vector-test: $(KERNEL_OBJECTS)
	@tests/vectorised.sh $(filter %.avx2.o,$^) && tests/vectorised.sh $(filter %.avx512.o,$^)

accuracy: $(BUILD)/apply_kernel peers
	$(PEERS_PYTHON) scripts/accuracy.py $< $(ACCURACY)

polynomials: peers
	$(PEERS_PYTHON) scripts/polynomials.py | $(CLANG_FORMAT) >$(BUILD)/polynomials.h
	mv $(BUILD)/polynomials.h src/engine/math/
