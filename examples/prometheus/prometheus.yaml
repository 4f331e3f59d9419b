rule_files: [alerts.yaml]

scrape_configs:
  - job_name: countersign
    scrape_interval: 15s
    # A file that holds an operator's key.
    authorization: { credentials_file: countersign.key }
    # Each replica by its own address, not through a load balancer.
    static_configs:
      - targets: ["127.0.0.1:7878"]
