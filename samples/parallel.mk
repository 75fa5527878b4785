# With no -j of the user's own, use a few cores: a login node is shared.
build_jobs = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc | awk '{ print ($$1 < 8 ? $$1 : 8) }'))
