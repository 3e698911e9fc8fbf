# Secrets Manager ends each ARN with a hyphen and six random characters.
schema: iamready.workload/v1
name: ack-secretsmanager
cloud: aws
about: The ACK controller for Secrets Manager
sources:
  controller: https://github.com/aws-controllers-k8s/secretsmanager-controller/tree/2175baeff8e7fd4bb34f45c052f4967aebcffc5a/pkg/resource
  api: https://github.com/boto/botocore
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
documents:
  chart/secretsmanager-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-secretsmanager-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - the KMS keys of a secret's copies in other regions
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=secretsmanager-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      secretsmanager.services.k8s.aws/Secret:
        requests: [{ actions: [secretsmanager:CreateSecret], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        needs:
          - reason: Look for the secret by name
            actions: [secretsmanager:ListSecrets]
          - reason: Read the secret on every reconcile
            actions: [secretsmanager:DescribeSecret]
            resources: &secret ["arn:${partition}:secretsmanager:${region}:${account}:secret:${spec.name}-??????"]
          - reason: Create the secret
            actions: [secretsmanager:CreateSecret]
            resources: *secret
            phases: [create]
          - reason: Tag the new secret; the controller always adds tags of its own
            actions: [secretsmanager:TagResource]
            resources: *secret
            phases: [create]
            source: api
          - reason: Copy the secret to other regions
            if_field: [spec.replicaRegions]
            actions: [secretsmanager:ReplicateSecretToRegions]
            resources: *secret
            phases: [create]
            source: api
          - reason: Encrypt the secret with your key
            if_field: [spec.kmsKeyID, spec.kmsKeyRef]
            unless_field: ["spec.kmsKeyID=*alias/*"]
            actions: [kms:Decrypt, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyID}"]
            context: { kms:ViaService: "secretsmanager.${region}.amazonaws.com" }
            phases: [create, update]
            source: api
          - reason: Encrypt the secret with your key, named by an alias
            if_field: ["spec.kmsKeyID=*alias/*"]
            unless_field: ["spec.kmsKeyID=*alias/aws/*"]
            actions: [kms:Decrypt, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context: { kms:ViaService: "secretsmanager.${region}.amazonaws.com" }
            phases: [create, update]
            source: api
          - reason: Encrypt the secret again when it moves to your key
            if_field: [spec.kmsKeyID, spec.kmsKeyRef]
            unless_field: ["spec.kmsKeyID=*alias/*"]
            actions: [kms:Encrypt]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyID}"]
            context: { kms:ViaService: "secretsmanager.${region}.amazonaws.com" }
            phases: [update]
            source: api
          - reason: Encrypt the secret again when it moves to your key, named by an alias
            if_field: ["spec.kmsKeyID=*alias/*"]
            unless_field: ["spec.kmsKeyID=*alias/aws/*"]
            actions: [kms:Encrypt]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            context: { kms:ViaService: "secretsmanager.${region}.amazonaws.com" }
            phases: [update]
            source: api
          - reason: Keep the secret's tags up to date
            actions: [secretsmanager:TagResource, secretsmanager:UntagResource]
            resources: *secret
            phases: [update]
          - reason: Change the secret
            actions: [secretsmanager:UpdateSecret]
            resources: *secret
            phases: [update]
          - reason: Delete the secret
            actions: [secretsmanager:DeleteSecret]
            resources: *secret
            phases: [delete]
