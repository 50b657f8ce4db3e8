# GDVIZ_COUNT=4 docker compose up --build
services:
  gdviz:
    build: .
    deploy:
      replicas: ${GDVIZ_COUNT:-2}
    environment:
      STREAMLIT_SERVER_BASE_URL_PATH: ${GDVIZ_PREFIX:-}
      GDVIZ_CONTENT: /content
      GDVIZ_LESSONS: ${GDVIZ_LESSONS:-last}
    volumes:
      - type: bind # In the short form, a bare name such as my-course would mean a volume.
        source: ${GDVIZ_CONTENT:-./content}
        target: /content
        read_only: true
        bind:
          create_host_path: true
    networks: [inside]
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

  caddy:
    image: caddy:2.10-alpine
    depends_on: [gdviz]
    ports:
      - ${GDVIZ_PORT:-8501}:8501
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
    networks: [inside, default]
    restart: unless-stopped

networks:
  inside:
    internal: true # The replicas can reach nothing outside.
