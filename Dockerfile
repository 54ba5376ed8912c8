FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/topout && /opt/topout/bin/pip install --no-cache-dir "/source[postgres]"

FROM python:3.13-slim
COPY --from=build /opt/topout /opt/topout
RUN useradd --system --uid 1000 topout && install -d -o topout -m 700 /data
ENV PATH=/opt/topout/bin:$PATH TOPOUT_DATA=/data PYTHONUNBUFFERED=1
USER topout
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["topout"]
CMD ["serve", "--host", "0.0.0.0"]
