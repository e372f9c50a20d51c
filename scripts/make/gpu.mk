# The CUDA backend needs only the headers of the CUDA Toolkit 13 to build, and is left out without
# them or with `make CUDA_HOME=none`.
COMMA := ,
CUDA_HOME ?= /usr/local/cuda
CUDA_HEADERS := $(addprefix $(CUDA_HOME)/include/,nvrtc.h cublas_v2.h cufftXt.h cusolverDn.h)
HAS_CUDA := $(shell ls $(CUDA_HEADERS) >/dev/null 2>&1 && \
                    grep -l 'define CUDA_VERSION 13' $(CUDA_HOME)/include/cuda.h)

ifneq ($(HAS_CUDA),)
DEFINES += -DTCALC_CUDA -isystem $(CUDA_HOME)/include
GPU_OBJECTS := $(call objects,$(call sources,src/gpu)) $(BUILD)/kernel_headers.o
KERNEL_HEADERS := $(sort $(wildcard src/engine/math/* src/gpu/device/*))

# What NVRTC may include, as strings.
$(BUILD)/kernel_headers.c: $(KERNEL_HEADERS)
	@mkdir -p $(@D)
	$(BRIEFLY){ echo 'const int header_count = $(words $^);'; \
	  echo 'const char *const header_names[] = {$(patsubst src/%,"%"$(COMMA),$^)};'; \
	  echo 'const char *const header_texts[] = {'; \
	  printf '(const char[]){\n#embed <%s>\n, 0},\n' $^; \
	  echo '};'; } > $@

$(BUILD)/kernel_headers.o: $(BUILD)/kernel_headers.c
	$(BRIEFLY)$(COMPILE) --embed-dir=. -c -o $@ $<

# The test double: see tests/gpu/double/double.h. It keeps its own flags under `make sanitize`.
DOUBLE := $(BUILD)/gpu-double
DOUBLE_SOURCE := tests/gpu/double
DOUBLE_PRELUDE := $(addprefix $(DOUBLE_SOURCE)/,prelude.hpp threads.h compile.sh)
DOUBLE_HEADERS := $(wildcard $(DOUBLE_SOURCE)/*.h $(DOUBLE_SOURCE)/*.inc)
DOUBLE_LINK = $(CC) -std=gnu23 -O1 -g -fPIC -shared -fcf-protection=none $(DEFINES) $(WARNINGS) \
              -Wl,-soname,$(@F) -o $@ $(filter %.c %.so.1,$^)

$(DOUBLE)/prelude.hpp.gch: $(DOUBLE_PRELUDE) $(KERNEL_HEADERS)
	@mkdir -p $(@D)
	$(BRIEFLY)ln -sfr $(DOUBLE_SOURCE)/compile.sh $(@D)/ && $(@D)/compile.sh

$(DOUBLE)/libcuda.so.1: $(addprefix $(DOUBLE_SOURCE)/,driver.c execute.c) $(DOUBLE_HEADERS)
	@mkdir -p $(@D)
	$(BRIEFLY)$(DOUBLE_LINK)

$(DOUBLE)/libnvrtc.so.13: $(DOUBLE_SOURCE)/nvrtc.c $(DOUBLE)/libcuda.so.1
	$(BRIEFLY)$(DOUBLE_LINK)

$(DOUBLE)/libcublas.so.13: $(addprefix $(DOUBLE_SOURCE)/,matrix.c cublas.c cufft.c cusolver.c) \
                           $(DOUBLE)/libcuda.so.1
	$(BRIEFLY)$(DOUBLE_LINK) -llapacke -lfftw3 -lm
	$(BRIEFLY)ln -sf $(@F) $(@D)/libcufft.so.12
	$(BRIEFLY)ln -sf $(@F) $(@D)/libcusolver.so.12

.PHONY: gpu-double
gpu-double: $(addprefix $(DOUBLE)/,prelude.hpp.gch libnvrtc.so.13 libcublas.so.13)

ON_DOUBLE := OMP_WAIT_POLICY=passive LD_LIBRARY_PATH=$(abspath $(DOUBLE)) \
             XDG_CACHE_HOME=$(abspath $(DOUBLE))/cache
WITH_NVRTC := DOUBLE_NVRTC=$(firstword $(wildcard $(CUDA_HOME)/lib*/libnvrtc.so.13))

$(BUILD)/gpu-programs $(BUILD)/gpu-planted: $(BUILD)/gpu-%: \
        $(BUILD)/tests/gpu/%.o $(GPU_OBJECTS) $(BUILD)/libengine.a
	$(BRIEFLY)$(LINK) -o $@ $^ -lcmocka $(LIBRARIES)

# Compiled kernels are kept in the double's folder, so a second run is quick. `gpu-test-all` puts
# every built-in with every dtype through the real NVRTC and the double, which takes a while.
GPU_TESTS := gpu-program-test gpu-transcript-test gpu-sweep-test
.PHONY: $(GPU_TESTS) gpu-test-all gpu-bundle
gpu-test: $(GPU_TESTS)
$(GPU_TESTS) gpu-test-all: gpu-double $(BUILD)/tcalc $(BUILD)/builtins.json
$(BUILD)/tests/gpu/programs.o: | $(BUILD)/has-test-packages

gpu-program-test: $(BUILD)/gpu-programs
	@$(ON_DOUBLE) $(WITH_NVRTC) $< > $<.log 2>&1 || { cat $<.log; exit 1; }
	@echo "gpu-programs: $$(grep -c '^\[  *OK \]' $<.log) passed"

gpu-transcript-test: $(BUILD)/gpu-planted
	@$(ON_DOUBLE) python3 tests/transcripts.py $(BUILD)/tcalc tests/gpu/*.txt

gpu-sweep-test:
	@$(ON_DOUBLE) $(WITH_NVRTC) python3 tests/gpu/run.py $(BUILD)/tcalc $(BUILD)/builtins.json --double

gpu-test-all: gpu-test
	@$(ON_DOUBLE) $(WITH_NVRTC) python3 tests/gpu/run.py $(BUILD)/tcalc $(BUILD)/builtins.json --all

gpu-bundle: $(BUILD)/tcalc $(BUILD)/builtins.json
	scripts/gpu/bundle.sh $(BUILD) $(BUILD)/gpu-bundle
else
gpu-test:
	@echo "*** GPU TESTS SKIPPED: no CUDA Toolkit 13 in $(CUDA_HOME), so tcalc has no GPU backend ***"

gpu-test-all gpu-bundle:
	@echo "$@ needs the CUDA Toolkit 13; set CUDA_HOME to where it is" >&2; exit 1
endif

.PHONY: gpu-test
test: gpu-test
