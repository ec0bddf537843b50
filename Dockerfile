FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/bezzel \
    && /opt/bezzel/bin/pip install --no-cache-dir --constraint /source/requirements.txt /source

FROM python:3.13-slim
COPY --from=build /opt/bezzel /opt/bezzel
RUN useradd --create-home --uid 1000 bezzel && install -d -o bezzel /var/cache/bezzel
USER bezzel
ENV PATH=/opt/bezzel/bin:$PATH
EXPOSE 8000
CMD ["bezzel", "serve", "--host", "0.0.0.0"]
