# From the top of the checkout: docker build -f docker/Dockerfile -t auditcp .
#
# PyTorch's Linux wheels bring the CUDA libraries, and the host lends its driver, so no CUDA base
# image is needed.
FROM python:3.11-slim-bookworm

# torch.compile builds Triton's launchers with gcc, and CPU kernels with g++.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/auditcp

# The dependencies are a layer of their own, which an edit to the code does not rebuild.
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > requirements.txt \
    && python -m pip install --no-cache-dir --constraint constraints.txt --requirement requirements.txt

COPY README.md LICENSE ./
COPY conf conf
COPY launchers launchers
COPY src src
RUN python -m pip install --no-cache-dir --no-deps . && auditcp run --help > /dev/null

RUN useradd --create-home --uid 1000 researcher && install -d -o researcher /work
USER 1000
WORKDIR /work

# With --user, the id may have no name, and PyTorch looks for one.
# Apptainer mounts the real home, whose ~/.local packages must not replace the image's.
ENV USER=researcher \
    PYTHONNOUSERSITE=1 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

ENTRYPOINT ["auditcp"]
CMD ["--help"]
