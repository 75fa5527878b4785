# rpmbuild -tb gpukit-VERSION.tar.gz
#
# The CUDA toolkit is the one that make finds, since it need not come from a package.

%bcond_without gpulapack

# make install strips the programs.
%global debug_package %{nil}
# gpulapack finds cuSOLVER by a run path to the toolkit, and needs neither it nor the driver to load.
%global __brp_check_rpaths %{nil}
%global __requires_exclude ^libcu(da|blas|solver)\\.so

Name:           gpukit
Version:        1.0.0
Release:        1%{?dist}
Summary:        Health tests for NVIDIA GPU nodes, CUDA samples and Slurm jobs
# NVIDIA's CUDA runtime is linked in.
License:        MIT AND LicenseRef-NVIDIA-CUDA
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  elfutils-libelf-devel
BuildRequires:  gcc
BuildRequires:  gcc-c++
BuildRequires:  jansson-devel
BuildRequires:  make
%if %{with gpulapack}
BuildRequires:  gcc-gfortran
%endif
Recommends:     elfutils-libelf

%description
gpucheck tests a GPU's memory, every SM and its links, and names the remedy
for what it finds. It needs NVIDIA's driver, from any source.

The package also has Slurm hooks that keep jobs off a bad GPU, job templates
and CUDA samples. Installing it enables no hook and starts nothing.

%if %{with gpulapack}
%package -n gpulapack
Summary:        LAPACK on an NVIDIA GPU, for programs that already call LAPACK

%description -n gpulapack
gpulapack runs a program's large LAPACK calls through cuSOLVER, and leaves
the rest to the program's own LAPACK. To use a GPU it needs NVIDIA's driver,
and the major release of the CUDA toolkit that it was built with.
%endif

%prep
%setup -q

%build
%set_build_flags
%make_build gpucheck %{?with_gpulapack:gpulapack}

%install
make install-gpucheck %{?with_gpulapack:install-gpulapack} DESTDIR=%{buildroot} \
    PREFIX=%{_prefix} LIBDIR=%{_libdir} MODULEDIR=%{_datadir}/modulefiles
rm %{buildroot}%{_datadir}/gpukit/.manifest

%check
bin/gpucheck judge --config /dev/null tests/recorded/h100-quick.json

%files
%{_bindir}/gpucheck
%{_bindir}/gpukit-copy
%{_bindir}/private-slurm
%{_datadir}/gpukit/
%{_datadir}/bash-completion/completions/gpucheck
%dir %{_datadir}/modulefiles
%{_datadir}/modulefiles/gpucheck/
%{_mandir}/man1/gpucheck.1*
%{_mandir}/man1/gpukit-copy.1*
%{_mandir}/man1/private-slurm.1*
%{_mandir}/man5/gpucheck.conf.5*
%dir %{_datadir}/doc/gpukit
%license %{_datadir}/doc/gpukit/[Ll][Ii][Cc]*
%doc %{_datadir}/doc/gpukit/*.md
%doc %{_datadir}/doc/gpukit/docs/
%doc %{_datadir}/doc/gpukit/etc

%if %{with gpulapack}
%files -n gpulapack
%{_bindir}/gpulapack-run
%{_includedir}/gpulapack.*
%{_libdir}/libgpulapack*.so*
%{_libdir}/pkgconfig/gpulapack.pc
%dir %{_datadir}/modulefiles
%{_datadir}/modulefiles/gpulapack/
%{_mandir}/man1/gpulapack-run.1*
%{_mandir}/man7/gpulapack.7*
%dir %{_datadir}/doc/gpulapack
%license %{_datadir}/doc/gpulapack/[Ll][Ii][Cc]*
%doc %{_datadir}/doc/gpulapack/gpulapack.md
%endif

%changelog
* Mon Jan 04 2027 The gpukit authors - 1.0.0-1
- See CHANGELOG.md
