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
	{ echo 'const int header_count = $(words $^);'; \
	  echo 'const char *const header_names[] = {$(patsubst src/%,"%"$(COMMA),$^)};'; \
	  echo 'const char *const header_texts[] = {'; \
	  for file in $^; do sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' $$file; echo ,; done; \
	  echo '};'; } > $@

$(BUILD)/kernel_headers.o: $(BUILD)/kernel_headers.c
	$(COMPILE) -c -o $@ $<
endif
