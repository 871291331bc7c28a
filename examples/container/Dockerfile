ARG BASE=python:3.12-slim
FROM ${BASE}
COPY agent.py /agent.py
CMD ["python3", "/agent.py"]
