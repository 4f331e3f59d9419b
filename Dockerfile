FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json manifest.json ./
COPY scripts scripts
COPY src src
RUN npm run build && npm ci --ignore-scripts --omit=dev --omit=optional

FROM node:22-bookworm-slim
ENV NODE_ENV=production
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY package.json manifest.json policy.schema.json /app/
COPY migrations /app/migrations
RUN ln -s /app/dist/cli/main.js /usr/local/bin/countersign && install -d -o node -g node /data

USER node
# The policy goes at /data/countersign.yaml. Without DATABASE_URL the data is kept in /data too.
WORKDIR /data
VOLUME /data
EXPOSE 7878
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch('http://127.0.0.1:7878/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["countersign"]
CMD ["serve", "--host", "0.0.0.0"]
