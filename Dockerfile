# Untested: this image has not been built or run.
FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/tagahead uv sync --frozen --no-dev --no-editable

FROM python:3.12-slim
COPY --from=build /opt/tagahead /opt/tagahead
RUN useradd --create-home tagahead && install -d -o tagahead /data
USER tagahead
ENV PATH=/opt/tagahead/bin:$PATH TAGAHEAD_HOME=/data/home HF_HOME=/data/models
VOLUME /data
EXPOSE 8240
CMD ["tagahead", "serve", "--host", "0.0.0.0"]
