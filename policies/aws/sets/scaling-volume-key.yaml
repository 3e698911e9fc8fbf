schema: iamready.needs/v1
name: scaling-volume-key
cloud: aws
about: What Auto Scaling asks of KMS, under its own role, to launch machines whose disks have a customer managed key
source: https://docs.aws.amazon.com/autoscaling/ec2/userguide/key-policy-requirements-EBS-encryption.html
variables:
  node-key: { about: "The id, alias or ARN of the key that encrypts the nodes' disks" }
needs:
  # The source lists wider patterns; these are the calls that EBS makes. Without them each machine stops as it starts.
  - reason: Let Auto Scaling encrypt new machines' disks with your key
    by: &role arn:${partition}:iam::${account}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling
    actions: [kms:Decrypt, kms:GenerateDataKeyWithoutPlaintext, kms:ReEncryptFrom, kms:ReEncryptTo]
    resources: &key ["arn:${partition}:kms:${region}:${account}:key/${node-key}"]
    context: { kms:ViaService: "ec2.${region}.amazonaws.com" }
    phases: [create]
    inferred: true
  - reason: Let Auto Scaling hand your key to EC2 while a disk is attached
    by: *role
    actions: [kms:CreateGrant]
    resources: *key
    context: { kms:GrantIsForAWSResource: "true", kms:ViaService: "ec2.${region}.amazonaws.com" }
    phases: [create]
