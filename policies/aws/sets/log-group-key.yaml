schema: iamready.needs/v1
name: log-group-key
cloud: aws
about: What CloudWatch Logs asks of KMS, under its own name, for a log group with a customer managed key
source: https://docs.aws.amazon.com/AmazonCloudWatch/latest/logs/encrypt-log-data-kms.html
variables:
  log-key: { about: The id or ARN of the key }
  log-group: { about: The log group's name }
needs:
  - reason: Let CloudWatch Logs encrypt the log group with your key
    by: logs.${region}.amazonaws.com
    actions: [kms:Decrypt, kms:Encrypt, kms:GenerateDataKey]
    resources: ["arn:${partition}:kms:${region}:${account}:key/${log-key}"]
    context:
      kms:EncryptionContext:aws:logs:arn: arn:${partition}:logs:${region}:${account}:log-group:${log-group}
      aws:SourceAccount: ${account}
    phases: [create]
    inferred: true
