# The CUDA backend needs only the toolkit's headers to build. `make CUDA_HOME=` leaves it out.
CUDA_HOME ?= /usr/local/cuda

ifneq ($(wildcard $(CUDA_HOME)/include/nvrtc.h),)
DEFINES += -DTCALC_CUDA -isystem $(CUDA_HOME)/include
GPU_OBJECTS := $(call objects,$(call sources,src/gpu))
endif
