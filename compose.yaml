# GDVIZ_SECRET=$(openssl rand -hex 32) GDVIZ_COUNT=4 docker compose up --build
services:
  gdviz:
    build: .
    deploy:
      replicas: ${GDVIZ_COUNT:-2}
    environment:
      STREAMLIT_SERVER_COOKIE_SECRET: ${GDVIZ_SECRET:?set GDVIZ_SECRET to a long random text}
      STREAMLIT_SERVER_BASE_URL_PATH: ${GDVIZ_PREFIX:-}
      GDVIZ_CONTENT: /content
    volumes:
      - ${GDVIZ_CONTENT:-./content}:/content:ro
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
