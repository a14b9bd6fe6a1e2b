# Build from the repository's root: docker build -f examples/deploy/Dockerfile -t reprise .
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Add whatever your shell steps call.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/examples examples
COPY --from=build /app/recipes recipes
COPY --from=build /app/schemas schemas
RUN ln -s /app/dist/bin.js /usr/local/bin/reprise && install -d -o node -g node -m 700 /data
USER node
ENV REPRISE_HOME=/data HOST=0.0.0.0 PORT=7377
VOLUME /data
EXPOSE 7377
ENTRYPOINT ["reprise"]
CMD ["start"]
