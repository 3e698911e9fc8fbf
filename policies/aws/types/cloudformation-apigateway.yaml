schema: iamready.needs/v1
name: cloudformation-apigateway
cloud: aws
about: What CloudFormation's REST APIs need, beyond the generated table
sources:
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  tagging: https://github.com/mattclay/aws-terminator/pull/284
source: handlers

types:
  # A call is authorized as its HTTP verb on its path: POST on the collection, the others on the member.
  "AWS::ApiGateway::RestApi":
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/*"]
    needs:
      - reason: Create the API
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis"]
        phases: [create]
        inferred: true
      - reason: Tag the API; CloudFormation adds tags of its own
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create, update]
        possible: true
        source: tagging
        inferred: true
      - reason: Remove tags that the template drops
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        inferred: true
      - reason: Load its OpenAPI definition
        if_field: [values.Body, values.BodyS3Location]
        actions: [apigateway:PUT]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Set the API's policy
        if_field: [values.Policy, values.Body, values.BodyS3Location]
        actions: [apigateway:UpdateRestApiPolicy]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Fetch its OpenAPI definition from S3
        if_field: [values.BodyS3Location]
        actions: [s3:GetObject]
        resources: ["arn:${partition}:s3:::${values.BodyS3Location.Bucket}/${values.BodyS3Location.Key}"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Give API Gateway any role that the definition names
        if_field: [values.Body, values.BodyS3Location]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/*"]
        phases: [create, update]
        possible: true
        inferred: true

  "AWS::ApiGateway::Resource":
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/resources/*"]
    needs:
      - reason: Create the resource
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/resources/${values.ParentId}"]
        phases: [create]
        inferred: true

  "AWS::ApiGateway::Method":
    borrowed: true
    resources:
      - "arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/resources/${values.ResourceId}/methods/${values.HttpMethod}"
    needs:
      - reason: Create the method
        actions: [apigateway:PUT]
        phases: [create]
        inferred: true
      - reason: Set its integration
        if_field: [values.Integration]
        actions: [apigateway:PUT]
        resources:
          - "arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/resources/${values.ResourceId}/methods/${values.HttpMethod}/integration"
        phases: [create]
        inferred: true
      - reason: Set its integration's responses
        if_field: [values.Integration.IntegrationResponses]
        actions: [apigateway:PUT]
        resources:
          - "arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/resources/${values.ResourceId}/methods/${values.HttpMethod}/integration/responses/${values.Integration.IntegrationResponses.StatusCode}"
        phases: [create]
        inferred: true
      - reason: Set its responses
        if_field: [values.MethodResponses]
        actions: [apigateway:PUT]
        resources:
          - "arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/resources/${values.ResourceId}/methods/${values.HttpMethod}/responses/${values.MethodResponses.StatusCode}"
        phases: [create]
        inferred: true
      - reason: Change the method
        actions: [apigateway:DELETE, apigateway:PUT]
        resources:
          - "arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/resources/${values.ResourceId}/methods/${values.HttpMethod}"
          - "arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/resources/${values.ResourceId}/methods/${values.HttpMethod}/*"
        phases: [update]
        possible: true
        inferred: true
      - reason: Give API Gateway the role that calls the backend
        if_field: [values.Integration.Credentials]
        unless_field: [values.Integration.Credentials=*:user/*]
        actions: [iam:PassRole]
        resources: ["arn:${partition}:iam::${account}:role/${values.Integration.Credentials}"]
        phases: [create, update]
        inferred: true

  "AWS::ApiGateway::Deployment":
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/deployments/*"]
    needs:
      - reason: Create the deployment
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/deployments"]
        phases: [create]
        inferred: true
      - reason: Set up its stage
        if_field: [values.StageName]
        actions: [apigateway:GET, apigateway:PATCH]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/stages/${values.StageName}"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Change the deployment
        actions: [apigateway:PATCH]
        phases: [update]
        possible: true
        inferred: true
      - reason: Tag its stage
        if_field: [values.StageName]
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create, update]
        possible: true
        inferred: true
      - reason: Delete the deployment
        actions: [apigateway:DELETE]
        phases: [delete]
      - reason: Delete its stage
        if_field: [values.StageName]
        actions: [apigateway:DELETE, apigateway:GET]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/stages/${values.StageName}"]
        phases: [delete]
        possible: true
        inferred: true

  "AWS::ApiGateway::Stage":
    borrowed: true
    resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/stages/${values.StageName}"]
    needs:
      - reason: Create the stage
        actions: [apigateway:POST]
        resources: ["arn:${partition}:apigateway:${region}::/restapis/${values.RestApiId}/stages"]
        phases: [create]
        inferred: true
      - reason: Tag the stage; CloudFormation adds tags of its own
        actions: [apigateway:PUT]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [create, update]
        possible: true
        source: tagging
        inferred: true
      - reason: Remove tags that the template drops
        actions: [apigateway:DELETE]
        resources: ["arn:${partition}:apigateway:${region}::/tags/*"]
        phases: [update]
        possible: true
        inferred: true
