format: native
prompt: >-
  Deploy version 2.10 of the checkout service to staging, with three replicas. Each gets half a CPU core
  and 2 GiB of memory. Open port 8443 to the public and port 9090 privately, in that order.
tools:
  - name: deploy_service
    description: >-
      Roll out one version of a service to an environment. The old replicas keep serving until all of the
      new ones have passed their health checks, and are then drained and removed one at a time.
    parameters:
      type: object
      required: [service, version, environment, resources, ports]
      properties:
        service: { type: string, description: "The name under which the service is registered, in lower case." }
        version: { type: string, description: "The release to run, as it is tagged, with no leading v." }
        environment: { type: string, enum: [development, staging, production], description: Where the service is to run. }
        replicas: { type: integer, default: 1, description: How many copies of the service run side by side. }
        dry_run: { type: boolean, default: false, description: "Only print what would be done, and change nothing." }
        resources:
          type: object
          description: What each replica may use, as an object with cpu_millicores and memory_mib.
          required: [cpu_millicores, memory_mib]
          properties:
            cpu_millicores: { type: integer, description: Thousandths of a core. }
            memory_mib: { type: integer, description: Mebibytes. }
        ports:
          type: array
          description: The ports on which the service listens, each as an object with a number and whether it is public.
          items:
            type: object
            required: [number]
            properties:
              number: { type: integer }
              public: { type: boolean, default: false }
  - name: roll_back_service
    description: >-
      Go back to the release that a service ran before its latest deployment. Its replicas, resources and
      ports are put back as they were too. Changes that the newer release made to a database are not undone.
    parameters:
      type: object
      required: [service, environment]
      properties:
        service: { type: string, description: "The name under which the service is registered, in lower case." }
        environment: { type: string, enum: [development, staging, production], description: Where the service is running now. }
expect:
  - name: deploy_service
    arguments:
      service: checkout
      version: "2.10"
      environment: staging
      replicas: 3
      resources: { cpu_millicores: 500, memory_mib: 2048 }
      ports: [{ number: 8443, public: true }, { number: 9090 }]
