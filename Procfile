web: HOST=0.0.0.0 node dist/bin.js start
worker: node dist/bin.js worker
