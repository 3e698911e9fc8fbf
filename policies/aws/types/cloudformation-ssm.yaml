schema: iamready.needs/v1
name: cloudformation-ssm
cloud: aws
about: What CloudFormation's Parameter Store resources need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: handlers

sets:
  parameter-in-path:
    - reason: Write the parameter
      actions: [ssm:PutParameter]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter${self.name}"]
      phases: [create, update]
    - reason: Read the parameter
      actions: [ssm:GetParameters]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter${self.name}"]
      phases: [create, run, update]
    - reason: Read the parameter's tags
      actions: [ssm:ListTagsForResource]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter${self.name}"]
      phases: [run, update]
      possible: true
      inferred: true
    - reason: Tag the parameter
      if_field: [values.Tags]
      actions: [ssm:AddTagsToResource]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter${self.name}"]
      phases: [create, update]
      tagged: true
      inferred: true
    - reason: Remove tags that the template drops
      actions: [ssm:RemoveTagsFromResource]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter${self.name}"]
      phases: [update]
      possible: true
      inferred: true
    - reason: Delete the parameter
      actions: [ssm:DeleteParameter]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter${self.name}"]
      phases: [delete]
  parameter:
    - reason: Write the parameter
      actions: [ssm:PutParameter]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${self.name}"]
      phases: [create, update]
    - reason: Read the parameter
      actions: [ssm:GetParameters]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${self.name}"]
      phases: [create, run, update]
    - reason: Read the parameter's tags
      actions: [ssm:ListTagsForResource]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${self.name}"]
      phases: [run, update]
      possible: true
      inferred: true
    - reason: Tag the parameter
      if_field: [values.Tags]
      actions: [ssm:AddTagsToResource]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${self.name}"]
      phases: [create, update]
      tagged: true
      inferred: true
    - reason: Remove tags that the template drops
      actions: [ssm:RemoveTagsFromResource]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${self.name}"]
      phases: [update]
      possible: true
      inferred: true
    - reason: Delete the parameter
      actions: [ssm:DeleteParameter]
      resources: ["arn:${partition}:ssm:${region}:${account}:parameter/${self.name}"]
      phases: [delete]

types:
  # A name's leading slash is not doubled in the ARN.
  "AWS::SSM::Parameter":
    resources: ["arn:${partition}:ssm:${region}:${account}:parameter/*"]
    needs:
      - use: parameter-in-path
        if_field: [values.Name=/*, values.Name=$*]
      - use: parameter
        unless_field: [values.Name=/*, values.Name=$*]
